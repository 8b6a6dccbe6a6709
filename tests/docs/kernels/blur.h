/* The picture that the kernels page blurs: one bright pixel, at the corner of a tile. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 32, HEIGHT = 48, BRIGHT_ROW = 15, BRIGHT_COLUMN = 16 };

static unsigned width = WIDTH, height = HEIGHT;
static float pixels[HEIGHT][WIDTH] = {[BRIGHT_ROW][BRIGHT_COLUMN] = 1}, blurred[HEIGHT][WIDTH];
static size_t bytes = sizeof pixels;

static bool is_blurred(void) {
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            if (blurred[row][column] != (abs(row - BRIGHT_ROW) <= 1 && abs(column - BRIGHT_COLUMN) <= 1))
                return false;
    return true;
}

static const char *blur_source(void) {
    static char text[4096];
    FILE *file = fopen("blur.cl", "r");
    fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return text;
}
