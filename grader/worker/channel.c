/* The worker's side of the conversation with the grader. */
#include "worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int channel = -1;

/* The channel arrives as standard input, where a student's scanf would find it. */
void channel_open(void)
{
    channel = dup(STDIN_FILENO);
    int nothing = open("/dev/null", O_RDONLY);
    if (channel < 0 || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0)
        _exit(EXIT_FAILURE);
    close(nothing);
}

static size_t progress(ssize_t moved)
{
    if (moved == 0 || (moved < 0 && errno != EINTR))
        _exit(EXIT_SUCCESS);
    return moved < 0 ? 0 : (size_t)moved;
}

void channel_read(void *bytes, size_t size)
{
    /* One read usually brings a whole message. */
    static char buffer[65536];
    static size_t start, end;
    for (size_t done = 0; done < size;) {
        if (start == end) {
            start = 0;
            end = progress(read(channel, buffer, sizeof buffer));
        }
        size_t part = size - done < end - start ? size - done : end - start;
        memcpy((char *)bytes + done, buffer + start, part);
        start += part;
        done += part;
    }
}

static void channel_write(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;)
        done += progress(write(channel, (const char *)bytes + done, size - done));
}

void channel_send(const struct header *header, const void *const *parts)
{
    /* Prints go first, so that the grader has them when the result comes. */
    fflush(stdout);
    /* Small parts go out together, since each write wakes the grader. */
    static char batch[16384];
    size_t used = sizeof *header;
    memcpy(batch, header, used);
    for (size_t i = 0; i < header->parts; i++) {
        size_t size = (size_t)header->sizes[i];
        if (size > sizeof batch - used) {
            channel_write(batch, used);
            channel_write(parts[i], size);
            used = 0;
        } else if (size > 0) {
            memcpy(batch + used, parts[i], size);
            used += size;
        }
    }
    channel_write(batch, used);
}

void channel_send_text(struct header header, const char *text)
{
    header.parts = 1;
    header.sizes[0] = strnlen(text, MAX_TEXT);
    const void *parts[MAX_ARGS + 1] = {text};
    channel_send(&header, parts);
}
