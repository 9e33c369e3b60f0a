/* Each line must expand as it does under gcc -E. */
#define ONE 1
#define TWO ONE + ONE
#define SELF SELF + OTHER
#define OTHER (SELF * 2)
#define EMPTY
TWO SELF OTHER [EMPTY]

#define same(x) x
#define apply(f, x) f(x)
#define twice(f, x) f(f(x))
#define opens same(
#define again(x) x + again
#define left(a) a * right
#define right(a) left(a)
apply(same, TWO) twice(same, SELF) same(same)(3) same EMPTY (4) opens 5) again(1)(2) left(2)(9)
same((a, b)) same() same
(6) same(
#ifdef ONE
  7
#endif
)

#define text(x) #x
#define expanded(x) text(x)
text(TWO) expanded(TWO) text( a  +
  b/* gone */c ) text("q\n" '\'' \n) text() expanded(__LINE__) expanded(same( x )y same(z))

#define join(a, b) a##b
#define join3(a, b, c) a ## b ## c
#define joined(a, b) join(a, b)
#define hashes # ## #
join(ON, E) join(ONE, 2) joined(ONE, 2) join(, x) join(x, ) join(,) join(<, <=) join(1., e3) join(a b, c d)
join3(1, , 3) join3(, , 3) join3(, 2, ) join3(,,) expanded(hashes) join(sa, me)(8)

#define list(...) {__VA_ARGS__} #__VA_ARGS__
#define log(format, ...) f(format, ##__VA_ARGS__)
#define named(first, rest...) g(rest, first)
#define maybe(a, ...) h(a __VA_OPT__(, (__VA_ARGS__)))
#define third(a, b, c, ...) c
#define count(...) third(__VA_ARGS__, 2, 1)
list() list(1, (2, 3),  4) log("a") log("a", ONE, 2) named(1, 2, 3) maybe(1) maybe(1, EMPTY) maybe(1, 2) count(x) count(x, y)

#define long_na\
me spl\
iced // and so is this \
comment
long_name __LINE__ __COUNTER__ __COUNTER__ 1..2e+x.y a+++++b

#undef ONE
#if defined ONE || !defined(TWO) || UNKNOWN
  don't #error
#  if 1 / 0
#  else
#  endif
#elif -1 > 0u && -1 >> 1 == -1 && 'a' == 97 && (0 && 1 / 0) == 0 && (1 ? -1 : 0u) > 0 && 7 % -4 == 3 && ~0 == -1
  taken
#elif 1
  not taken
#else
  nor this
#endif
#if __STDC_VERSION__ >= 201112L && 0xffffffffffffffff > 0 && (2 | 4 ^ 1 & 3) * same(2) == 14
  modern
#endif
#
#line 500 "other.c"
__LINE__ __FILE__
