package dev.landfall.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;

/**
 * Reads the plainest spellings of numbers and times straight from bytes, without an allocation. What it does not take
 * is left to {@link ValueWriter#putString}, which gives the same result for what it does.
 */
final class PlainText {
    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final int TIME_LENGTH = "2026-01-31T10:00:00".length();
    private static final int NANO_DIGITS = 9;
    private static final long LARGEST_EXACT = 1L << 53;

    /** Closer to a tie than this, the exact way decides. */
    private static final double MARGIN = 1e-6;

    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private int lastDate = -1;
    private long lastEpochDay;

    /** Up to 18 digits, with a minus sign or a point or both. */
    static boolean putNumber(byte[] text, int start, int end, ValueWriter to, boolean asDouble) {
        boolean negative = end > start && text[start] == '-';
        long unscaled = 0;
        int digits = 0;
        int point = -1;
        for (int at = negative ? start + 1 : start; at < end; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                unscaled = unscaled * 10 + digit;
                digits++;
            } else if (text[at] == '.' && point < 0) {
                point = digits;
            } else {
                return false;
            }
        }
        if (digits == 0 || digits > ColumnType.LONG_PRECISION) {
            return false;
        }
        if (asDouble) {
            return putDouble(unscaled, point < 0 ? 0 : digits - point, negative, to);
        }
        if (point < 0) {
            to.putLong(negative ? -unscaled : unscaled);
        } else {
            to.putDecimal(negative ? -unscaled : unscaled, digits - point);
        }
        return true;
    }

    /** The nearest double, if that rounds to the text's own digits again. */
    private static boolean putDouble(long magnitude, int scale, boolean negative, ValueWriter to) {
        double power = ValueWriter.POWERS_OF_TEN[scale];
        double near = magnitude / power;
        double off = excess(near, power, magnitude);
        if (magnitude > LARGEST_EXACT) {
            // The division began with a rounded number, so it can be one step out.
            double steps = off / power / Math.ulp(near);
            if (Math.abs(Math.abs(steps) - 0.5) < MARGIN || Math.abs(steps) > 1.4 || isNextToPowerOfTwo(near)) {
                return false;
            }
            near -= Math.rint(steps) * Math.ulp(near);
            off = excess(near, power, magnitude);
        }
        if (magnitude == 0 || Math.abs(off) > 0.5 - MARGIN) {
            return false;
        }
        to.putDouble(negative ? -near : near);
        return true;
    }

    /** {@code near * power - magnitude}. The product and its rounding error together are exact. */
    private static double excess(double near, double power, long magnitude) {
        double product = near * power;
        return (double) ((long) product - magnitude)
                + (product - (double) (long) product)
                + Math.fma(near, power, -product);
    }

    /** There the steps between doubles change their size. */
    private static boolean isNextToPowerOfTwo(double value) {
        return Math.ulp(Math.nextDown(value)) != Math.ulp(Math.nextUp(value));
    }

    static boolean putTruth(byte[] text, int start, int end, ValueWriter to) {
        boolean truth = end > start && text[start] == 't';
        byte[] word = truth ? TRUE : FALSE;
        boolean plain =
                end - start == 1 ? text[start] == word[0] : Arrays.equals(text, start, end, word, 0, word.length);
        if (plain) {
            to.putBoolean(truth);
        }
        return plain;
    }

    /** An ISO date, alone or with a time to the second or finer, in UTC or without a zone. */
    boolean putTime(byte[] text, int start, int stop, ValueWriter to) {
        if (stop - start < DATE_LENGTH || !readDate(text, start)) {
            return false;
        }
        long seconds = lastEpochDay * Times.SECONDS_PER_DAY;
        if (stop - start == DATE_LENGTH) {
            to.putTimestamp(seconds, 0, false);
            return true;
        }
        int end = withoutUtc(text, stop);
        int fraction = end - start - TIME_LENGTH - 1;
        if (fraction < -1
                || fraction == 0
                || fraction > NANO_DIGITS
                || (text[start + 10] != 'T' && text[start + 10] != ' ')
                || text[start + 13] != ':'
                || text[start + 16] != ':'
                || (fraction > 0 && text[start + TIME_LENGTH] != '.')) {
            return false;
        }
        int hour = digits(text, start + 11, 2);
        int minute = digits(text, start + 14, 2);
        int second = digits(text, start + 17, 2);
        int nano = digits(text, start + TIME_LENGTH + 1, fraction);
        if ((hour | minute | second | nano) < 0 || hour > 23 || minute > 59 || second > 59) {
            return false;
        }
        for (int places = fraction; places < NANO_DIGITS; places++) {
            nano *= 10;
        }
        to.putTimestamp(seconds + hour * 3600L + minute * 60L + second, nano, false);
        return true;
    }

    private static int withoutUtc(byte[] text, int end) {
        if (text[end - 1] == 'Z') {
            return end - 1;
        }
        return text[end - 3] == '+' && text[end - 2] == '0' && text[end - 1] == '0' ? end - 3 : end;
    }

    /** Neighbouring rows often share a day, so the last one is remembered. */
    private boolean readDate(byte[] text, int start) {
        int year = digits(text, start, 4);
        int month = digits(text, start + 5, 2);
        int day = digits(text, start + 8, 2);
        if ((year | month | day) < 0 || text[start + 4] != '-' || text[start + 7] != '-') {
            return false;
        }
        int date = (year * 100 + month) * 100 + day;
        if (date != lastDate) {
            try {
                lastEpochDay = LocalDate.of(year, month, day).toEpochDay();
            } catch (DateTimeException e) {
                return false;
            }
            lastDate = date;
        }
        return true;
    }

    /** Negative unless they are all digits. */
    private static int digits(byte[] text, int start, int count) {
        int value = 0;
        for (int at = start; at < start + count; at++) {
            if (text[at] < '0' || text[at] > '9') {
                return -1;
            }
            value = value * 10 + text[at] - '0';
        }
        return value;
    }
}
