#include "core/pack/place.h"

bool require_private_place(const char *path, const char *secret, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    for (char *end = folder + strlen(folder); end; end = strrchr(folder, '/')) {
        *end = '\0';
        g_autofree char *manifest = g_strconcat(folder, "/" MANIFEST, NULL);
        if (g_file_test(manifest, G_FILE_TEST_EXISTS))
            return fail_with(error, "%s would hold %s, and %s is a handout. Choose another OUT.",
                             path, secret, folder);
    }
    return true;
}
