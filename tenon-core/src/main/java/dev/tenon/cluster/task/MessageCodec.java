package dev.tenon.cluster.task;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;

/**
 * Serializes the messages between driver and tasks, so that they do not depend on the cluster's configured serializer.
 */
public final class MessageCodec {
    private MessageCodec() {}

    public static byte[] write(Serializable message) {
        return write(message, size -> {});
    }

    /** Passes the message's size so far to {@code growing} whenever its buffer must grow and at the end, so that it can throw to give up. */
    public static byte[] write(Serializable message, LongConsumer growing) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] source, int offset, int length) {
                if (length > buf.length - count) {
                    growing.accept((long) count + length);
                }
                super.write(source, offset, length);
            }
        };
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(message);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        growing.accept(bytes.size());
        return bytes.toByteArray();
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        try (ObjectInputStream stream = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return type.cast(stream.readObject());
        } catch (IOException | ClassNotFoundException failure) {
            throw new TenonException(
                    ErrorCode.CLUSTER,
                    "The driver and an executor seem to have different builds of Tenon: " + failure,
                    failure);
        }
    }
}
