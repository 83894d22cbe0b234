/* Parses some JSON files, and prints each in both forms. Usage: bench [--print] FILE... */
#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../cJSON.h"

#define ROUNDS 3

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *text;
    size_t size;
    if (file == NULL || fseek(file, 0, SEEK_END) != 0) exit(1);
    size = (size_t)ftell(file);
    rewind(file);
    text = (char *)calloc(size + 1, 1);
    if (text == NULL || fread(text, 1, size, file) != size) exit(1);
    fclose(file);
    return text;
}

int main(int argc, char **argv)
{
    int is_printing = argc > 1 && strcmp(argv[1], "--print") == 0;
    int round, file;
    double elapsed = 0;
    for (round = 0; round < (is_printing ? 1 : ROUNDS); round++)
    {
        for (file = 1 + is_printing; file < argc; file++)
        {
            char *text = read_file(argv[file]);
            double start = now_ms();
            cJSON *value = cJSON_Parse(text);
            char *compact = cJSON_PrintUnformatted(value);
            char *indented = cJSON_Print(value);
            cJSON_Delete(value);
            elapsed += now_ms() - start;
            if (compact == NULL || indented == NULL) return 1;
            if (is_printing) printf("%s\n%s\n", compact, indented);
            free(compact);
            free(indented);
            free(text);
        }
    }
    if (!is_printing) printf("{\"time_ms\": %f}\n", elapsed);
    return 0;
}
