package dev.tenon.expression;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.vector.Scratch;
import java.util.function.LongConsumer;

/** Caps the string memory of an evaluation that no operator accounts for, such as constant folding. */
public final class ScratchLimit implements LongConsumer {
    private final long maxBytes;
    private long lentBytes;

    private ScratchLimit(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** A scratch for one evaluation, which fails before it lends more than {@code maxBytes} of byte arrays in total. */
    public static Scratch newScratch(long maxBytes) {
        return new Scratch(new ScratchLimit(maxBytes));
    }

    @Override
    public void accept(long length) {
        lentBytes += length;
        if (lentBytes > maxBytes) {
            throw new TenonException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Not enough memory for a constant of %s: whatever the memory_limit, one may take %s of this Java heap"
                            .formatted(ByteSize.format(lentBytes), ByteSize.format(maxBytes)));
        }
    }
}
