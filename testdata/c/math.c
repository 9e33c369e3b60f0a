// ranks: 1
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
    for (double x = 0.25; x < 40; x *= 3.3) {
        printf("%.17g %.17g %.17g %.17g %.17g\n", sin(x), cos(x), tan(x), exp(x), log(x));
        printf("%.17g %.17g %.17g %.17g %.17g\n", pow(x, 1.7), atan(x), log10(x), log2(x), hypot(x, 2));
        printf("%.12g %.12g %.12g %.12g %.12g\n", sinh(x), tanh(x), cbrt(x), erf(x), tgamma(x));
        printf("%.9g %.9g %.9g %.9g %.10Lg\n", sinf(x), expf(x), sqrtf(x), powf(x, 3), sqrtl(x));
    }
    for (double x = -2.5; x < 3; x += 1.25)
        printf("%g: %g %g %g %g %g %ld %g %g\n", x, floor(x), ceil(x), round(x), rint(x), trunc(x), lround(x), fmod(x, 2), fabs(x));
    int exponent;
    double whole, fraction = frexp(48, &exponent), zero = 0;
    float whole_float;
    printf("%g %d %g %g", fraction, exponent, ldexp(3, 4), modf(-3.25, &whole));
    printf(" %g %g", whole, modff(1.5f, &whole_float));
    printf(" %g %g %g %g\n", whole_float, fmax(1, NAN), fmin(1, 2), copysign(2, -0.0));
    printf("%g %g %g %a %a\n", fdim(5, 3), remainder(11, 3), fma(2, 3, 4), nextafter(1, 2), nextafterf(1, 2));
    printf("%d %d %d %d %d\n", !!isnan(zero / zero), isinf(-1 / zero), !!isfinite(1.0f), !!signbit(-zero), fpclassify(zero) == FP_ZERO);
    printf("%f %f %f %f\n", sqrt(zero - 1), log(zero), acos(zero + 2), pow(zero, -1));
    printf("%.17g %.17g %.17g %g\n", M_PI, M_E, M_SQRT2, HUGE_VAL);
    printf("%g %g %g %g %g %d %d\n", DBL_MAX, DBL_MIN, DBL_EPSILON, FLT_MAX, FLT_EPSILON, DBL_DIG, FLT_MANT_DIG);
    printf("%d %d %u %ld %lu %d %d\n", INT_MIN, SHRT_MAX, UINT_MAX, LONG_MAX, ULONG_MAX, CHAR_MIN, CHAR_BIT);
    printf("%zu %zu %zu %d %zu\n", sizeof(int_fast16_t), sizeof(INT64_C(1)), sizeof(uintptr_t), INT8_MIN, SIZE_MAX);
    return 0;
}
