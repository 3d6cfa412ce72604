/* Write your answers in exercises/16-forward/forward.c. */
#include "forward.h"

/* Multiply a matrix by the vector x.
 *
 * The matrix is stored row after row. x has `columns` numbers, and out has `rows`: one for each
 * row, which is that row's dot product with x. Both sizes are at least 1, and rows may be 50,000 or
 * more. out starts with rubbish in it, and overlaps nothing.
 *
 * The 2 rows {1, 2, 3} and {4, 5, 6}, times {1, 0, -1}, give {-2, -2}. */
void matvec(const double *matrix, size_t rows, size_t columns, const double *x, double *out)
{
    ____;
}

/* Bring the n numbers of x to a standard size, and then scale each by its own gain.
 *
 * All are divided by the root of their mean square, with epsilon added to that mean before the root
 * is taken. n is at least 1 and epsilon is above 0, so x may be all zeros. No square overflows. out
 * starts with rubbish in it, and overlaps nothing.
 *
 * With gains {1, 10} and a tiny epsilon, {1, 7} and {100, 700} both give about {0.2, 14}. */
void rms_norm(const double *x, const double *gains, size_t n, double epsilon, double *out)
{
    ____;
}

/* Mark a token's queries, or its keys, with the token's position. Work in place.
 *
 * x holds one or more heads, end to end, and all are treated alike. A head has dim numbers, an even
 * count of at least 2. They make dim / 2 points in a plane: point i, from 0, has the head's number
 * i as its first coordinate, and the head's number i + dim / 2 as its second.
 *
 * Turn each point anticlockwise about the origin. For each step of position, point i turns by
 * theta^(-2i / dim) radians. position is from 0 to 200,000, and theta is above 1.
 *
 * One head {1, 1, 0, 0} at position 1, with theta 100, becomes about {0.540, 0.995, 0.841, 0.100}.
 */
void rotate_heads(double *x, size_t heads, size_t dim, size_t position, double theta)
{
    ____;
}

/* One layer's whole feed-forward step, on one token's hidden state. forward.h describes the
 * weights.
 *
 * The gate and up matrices both read the RMS norm of the state. Each of gate's results goes through
 * SiLU, which takes z to z / (1 + e^-z), and then scales up's result in the same place. The down
 * matrix takes those products back to the state's width, and its results are added to hidden
 * itself, not to the norm.
 *
 * width and inner are from 1 to 20,000, and either may be the larger. Gate's results may be in the
 * thousands, of either sign. You may call your functions above. */
void feed_forward(const struct feed_forward_weights *weights, double *hidden)
{
    ____;
}
