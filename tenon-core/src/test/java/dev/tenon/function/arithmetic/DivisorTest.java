package dev.tenon.function.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DivisorTest {
    @Property(tries = 3000, seed = "1")
    void agreesWithTheDivisionInstruction(@ForAll long dividend, @ForAll long any) {
        long value = Math.max(1, any & Long.MAX_VALUE);
        Divisor divisor = new Divisor(value);
        assertThat(divisor.quotient(dividend)).isEqualTo(dividend / value);
        assertThat(divisor.remainder(dividend)).isEqualTo(dividend % value);
    }
}
