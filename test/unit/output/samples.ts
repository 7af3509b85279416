export const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
export const passingTests = (count) => times(count, (index) => `  ✓ reports error ${index} to the caller (2 ms)`);

/** Failures in the shapes of several tools. A line that starts with `!` must be kept, and one with `~` must go. */
export const FAILURES = {
  'a message in a box': `
!│ Error: the role already exists
!│   on roles.tf line 12:`,
  'a verdict in brackets': `
~[OK] the cart reports an error
![FAIL] the total: wanted 12, saw 10`,
  'a verdict between stars': `
![info] - adds tax *** FAILED ***
![info]   10 did not equal 12 (CartSpec.scala:14)`,
  'a memory checker': `
!==41== Invalid read of size 4
!==41==    at 0x10916B: total (cart.c:9)
!==41==    by 0x1091A0: main (main.c:20)`,
  'a test with a diff and frames': `
!  ● cart › adds tax
!    expect(received).toEqual(expected)
!    -   "total": 120,
!    +   "total": 100,
~      at Runner.run (node_modules/runner/index.js:10:3)
!      at Object.total (src/cart.js:12:9)`,
  'a long message before its frames': `
!Error: no element has the text "Pay"
${times(40, (index) => ` <row id="${index}">`)}
!    at pay (test/pay.test.js:8:3)`,
  'two diffs of one assertion': `
!  1) cart
!      AssertionError: Expected values to be equal:
 + actual - expected

   {
     a: 1,
     b: [
       1,
!+     2
     ]
   }
       + expected - actual

!      -    2
!      +    3
!      at Context.sum (test/cart.js:2:98)`,
  'a Python traceback': `
!Traceback (most recent call last):
!  File "/shop/load.py", line 9, in main
!    rows = parse(text)
~  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
~    obj, end = self.raw_decode(s)
!shop.BadRow: row 7 has no price`,
  'a compiler among its warnings': `
~cart.c:3:7: warning: unused variable 'spare' [-Wunused-variable]
~    3 |   int spare;
!cart.c: In function 'total':
!cart.c:9:3: error: 'tax' undeclared
!    9 |   tax += 1;
!main.c:(.text+0x18): undefined reference to 'round_up'`,
  'a linter that lists by file': `
!/shop/src/cart.js
~  1:1  warning  Unexpected var  no-var
!  7:2  error    'tax' is not defined  no-undef`,
  'Go tests that log': `
 === RUN   TestOpen
~    open_test.go:5: expected retry after an error
 --- PASS: TestOpen (0.00s)
 === RUN   TestSum
!    sum_test.go:9: sum is 3, want 4
!--- FAIL: TestSum (0.00s)`,
  'a Rust panic': `
!---- sums stdout ----
!thread 'sums' panicked at src/lib.rs:7:5:
!  left: 3
! right: 4
~   0: core::panicking::panic_fmt
~             at /rustc/abc/library/core/src/panicking.rs:80:14`,
  'a Java test under Maven': `
![ERROR] sums(shop.CartTest)  Time elapsed: 0.01 s  <<< FAILURE!
!java.lang.AssertionError: expected:<3> but was:<2>
~\tat org.junit.Assert.fail(Assert.java:89)
!\tat shop.CartTest.sums(CartTest.java:4)
![ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0`,
  'a .NET test': `
!  Failed Shop.CartTests.Sums [12 ms]
!   Expected: 3
!   Actual:   2
!     at Shop.CartTests.Sums() in /shop/CartTests.cs:line 14`,
  'an RSpec example': `
!  1) Cart adds tax
!     Failure/Error: expect(total).to eq(3)
!       expected: 3
!            got: 2
!     # ./spec/cart_spec.rb:5:in 'block'`,
  'a type checker behind a margin': `
!#12 3.41 src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.`,
  'a cause in words that no pattern knows': `
!the licence server said no
!make: *** [Makefile:4: sign] Error 3`,
  'an error that a progress bar drew over': `
!error: disk full\r 40%|####      |`,
};
