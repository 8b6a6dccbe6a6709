/* A library that is no plugin. */
int unrelated_function(void);

int unrelated_function(void) {
    return 0;
}
