package dev.tenon.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.format.common.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the number within an amount as accountants write it: {@code $5}, {@code 5,00 €}, {@code -$5}, {@code ($7.75)} or
 * {@code 7.75-}. It holds the last match.
 */
public final class MoneyScanner {
    static final int NO_CURRENCY = -1;

    private static final List<byte[]> CURRENCIES =
            words("$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "₫", "฿", "US$", "R$");
    private static final List<byte[]> MINUS_SIGNS = words("-", "\u2212");
    private static final List<byte[]> SPACES = words(" ", "\u00A0", "\u202F");

    private byte[] data = {};
    private int start;
    private int end;
    private int signs;
    private int currency;

    /** Whether the cell has a currency or a sign, and around something that may be a number. */
    public boolean match(byte[] bytes, int from, int to) {
        data = bytes;
        start = from;
        end = to;
        signs = 0;
        takeSigns();
        currency = takeFirst(CURRENCIES);
        currency = currency == NO_CURRENCY ? takeLast(CURRENCIES) : currency;
        takeFirst(SPACES);
        takeLast(SPACES);
        takeSigns();
        return signs <= 1
                && (signs == 1 || currency != NO_CURRENCY)
                && start < end
                && data[start] != '+'
                && takeFirst(MINUS_SIGNS) < 0;
    }

    /** Appends the amount in the form that a cast parses. */
    public void writePlain(char point, ByteSink target) {
        if (signs > 0) {
            target.write('-');
        }
        NumberShape.writePlain(data, start, end, point, target);
    }

    boolean isNegative() {
        return signs > 0;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** A number that tells the currencies apart, or {@link #NO_CURRENCY}. */
    int currency() {
        return currency;
    }

    private void takeSigns() {
        if (end - start > 1 && data[start] == '(' && data[end - 1] == ')') {
            start++;
            end--;
            signs++;
        }
        signs += takeFirst(MINUS_SIGNS) >= 0 || takeLast(MINUS_SIGNS) >= 0 ? 1 : 0;
    }

    private int takeFirst(List<byte[]> words) {
        for (int index = 0; index < words.size(); index++) {
            if (isAt(start, words.get(index))) {
                start += words.get(index).length;
                return index;
            }
        }
        return -1;
    }

    private int takeLast(List<byte[]> words) {
        for (int index = 0; index < words.size(); index++) {
            if (isAt(end - words.get(index).length, words.get(index))) {
                end -= words.get(index).length;
                return index;
            }
        }
        return -1;
    }

    private boolean isAt(int position, byte[] word) {
        return word.length <= end - start
                && data[position] == word[0]
                && Arrays.equals(data, position, position + word.length, word, 0, word.length);
    }

    private static List<byte[]> words(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }
}
