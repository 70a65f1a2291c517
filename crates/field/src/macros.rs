//! Macros that steer inlining. `docs/arithmetic.md` says why the kernels need them.

/// A closure that is always inlined.
macro_rules! inlined {
    ($closure:expr) => {
        core::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

/// Evaluates `$body` in a `Lanes::kernel`.
macro_rules! kernel {
    ($lanes:expr, $body:expr) => {
        $lanes.kernel(
            #[inline(always)]
            move || $body,
        )
    };
}

/// A loop over the terms of a round, written out so that the kind of each is known when compiling.
macro_rules! unrolled {
    ($index:ident in $len:ident, $body:expr) => {
        assert!($len <= 6);
        unrolled!($index in $len, $body, 0 1 2 3 4 5)
    };
    ($index:ident in $len:ident, $body:expr, $($value:literal)*) => {$(
        if const { $value < $len } {
            let $index = core::convert::identity::<usize>($value);
            $body
        }
    )*};
}
