/* A program to record: one loop, for a few hundredths of a second. It ends with the status in its first argument. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static double decay(double value)
{
    for (long i = 0; i < 20000000; i++)
        value = value * 0.999 + 1;
    return value;
}

int main(int argc, char **argv)
{
    const char *greeting = getenv("GREETING");
    printf("%s, %s: %.0f\n", greeting ? greeting : "", argc > 2 ? argv[2] : "", decay(argc));
    return argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
}
