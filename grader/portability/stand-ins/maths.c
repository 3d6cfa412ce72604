/* Another maths library than glibc's. Like Apple's, it is nearly always right to the last bit, but
 * not in the same places: these round the wrong way when the true value is close to a midpoint. */
#include <math.h>

static double round_otherwise(long double exact)
{
    double nearest = (double)exact;
    if (!isfinite(nearest) || nearest == 0)
        return nearest;
    double other = nextafter(nearest, exact > nearest ? INFINITY : -INFINITY);
    return fabsl(exact - nearest) > 0.45L * fabs(other - nearest) ? other : nearest;
}

double exp(double x)
{
    return round_otherwise(expl(x));
}

double log(double x)
{
    return round_otherwise(logl(x));
}

double log2(double x)
{
    return round_otherwise(log2l(x));
}

double pow(double x, double y)
{
    return round_otherwise(powl(x, y));
}
