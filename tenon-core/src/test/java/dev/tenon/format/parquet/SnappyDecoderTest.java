package dev.tenon.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.vector.Bytes;
import io.airlift.compress.snappy.SnappyCompressor;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of the decoder's loops gives back what another library compressed. */
class SnappyDecoderTest {
    private static final int OFFSET = 5;

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 255, 257, 1025, 30_000})
    void restoresNumbersAndText(int count) {
        assertRestores(numbers(count, row -> 65_000 + row));
        assertRestores(numbers(count, row -> -3L * row));
        assertRestores(numbers(count, row -> row % 100 == 0 ? random.nextLong() : row));
        assertRestores(numbers(count, row -> random.nextInt(200_000)));
        assertRestores(numbers(count, row -> random.nextLong() >>> random.nextInt(24, 64)));
        assertRestores(numbers(count, row -> -random.nextInt(10_000_000)));
        assertRestores(numbers(count, row -> row / 5));
        assertRestores(numbers(count, row -> (long) Math.sqrt(row)));
        assertRestores(random.longs(count)
                .mapToObj(
                        word -> "user-" + (word >>> random.nextInt(64)) + "@example.org" + "!".repeat((int) (word & 7)))
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }

    /** The bytes after a block are left from other pages, and must not reach its output. */
    @Test
    void refusesALiteralThatRunsPastTheBlock() {
        byte[] block = new byte[ReservedBuffer.SLACK];
        block[0] = 16;
        block[1] = 15 << 2;
        assertThatThrownBy(() -> SnappyDecoder.decompress(block, 0, 12, new byte[2 * ReservedBuffer.SLACK], 0, 16))
                .isInstanceOf(MalformedException.class);
    }

    private static byte[] numbers(int count, IntToLongFunction value) {
        byte[] bytes = new byte[count * Long.BYTES];
        for (int row = 0; row < count; row++) {
            Bytes.putLong(bytes, row * Long.BYTES, value.applyAsLong(row));
        }
        return bytes;
    }

    private static void assertRestores(byte[] plain) {
        SnappyCompressor compressor = new SnappyCompressor();
        int most = compressor.maxCompressedLength(plain.length);
        byte[] packed = new byte[OFFSET + most + ReservedBuffer.SLACK];
        int end = OFFSET + compressor.compress(plain, 0, plain.length, packed, OFFSET, most);
        byte[] restored = new byte[OFFSET + plain.length + ReservedBuffer.SLACK];
        assertThat(SnappyDecoder.decompress(packed, OFFSET, end, restored, OFFSET, plain.length))
                .isEqualTo(plain.length);
        assertThat(Arrays.copyOfRange(restored, OFFSET, OFFSET + plain.length)).isEqualTo(plain);
    }
}
