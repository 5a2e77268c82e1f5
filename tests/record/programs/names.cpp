// Loops in functions whose symbols are mangled.
#include "sizes.h"

#include <cstdio>

namespace finance
{

template <typename Number> struct Account {
    Number balance;

    __attribute__((noinline)) Number compound(int years) const
    {
        Number result = balance;
        for (int year = 0; year < years; year++) /* [method] */
            result = result * Number(0.5) + Number(1);
        return result;
    }
};

} // namespace finance

int main()
{
    volatile int many = LENGTH;
    volatile int few = SHORTER_LENGTH;
    std::printf("%g %g\n", finance::Account<double>{3}.compound(many), finance::Account<float>{3}.compound(few));
    return 0;
}
