package io.rollcall.engine.model;

import java.math.BigDecimal;
import java.math.BigInteger;

/** An exact sum of {@link Amounts}. It has 128 bits, since ten of the largest amounts would overflow a {@code long}. */
public final class AmountSum {
    private long high;
    private long low;

    public void add(long millionths) {
        add(millionths >> 63, millionths);
    }

    public void addTimes(long millionths, long times) {
        add(Math.multiplyHigh(millionths, times), millionths * times);
    }

    public void add(AmountSum other) {
        add(other.high, other.low);
    }

    /** Adds a number that is given as its upper and lower 64 bits. */
    private void add(long otherHigh, long otherLow) {
        low += otherLow;
        high += otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
    }

    /** With no zeros at the end of its fraction, and no exponent. */
    public BigDecimal decimal() {
        BigInteger millionths =
                BigInteger.valueOf(high + (low >>> 63)).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low));
        return Amounts.plain(new BigDecimal(millionths, Amounts.PLACES));
    }
}
