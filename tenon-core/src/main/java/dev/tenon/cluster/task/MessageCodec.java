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

/**
 * Serializes the messages between driver and tasks, so that they do not depend on the cluster's configured serializer.
 */
public final class MessageCodec {
    private MessageCodec() {}

    public static byte[] write(Serializable message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(message);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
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
