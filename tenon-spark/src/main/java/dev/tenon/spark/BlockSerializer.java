package dev.tenon.spark;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Spark's serializer for shuffle blocks. It writes each block's length and bytes, and omits the key, which no reader
 * needs.
 */
final class BlockSerializer extends Serializer implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public SerializerInstance newInstance() {
        return new Instance();
    }

    /** Lets Spark sort and concatenate blocks without reading them. */
    @Override
    public boolean supportsRelocationOfSerializedObjects() {
        return true;
    }

    private static UnsupportedOperationException onlyForShuffles() {
        return new UnsupportedOperationException("This serializer writes and reads only streams of a shuffle's blocks");
    }

    private interface IoAction {
        void run() throws IOException;

        static void unchecked(IoAction transfer) {
            try {
                transfer.run();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private static final class Instance extends SerializerInstance {
        @Override
        public SerializationStream serializeStream(OutputStream target) {
            return new BlockWriter(new DataOutputStream(target));
        }

        @Override
        public DeserializationStream deserializeStream(InputStream source) {
            return new BlockReader(new DataInputStream(source));
        }

        @Override
        public <T> ByteBuffer serialize(T value, ClassTag<T> type) {
            throw onlyForShuffles();
        }

        @Override
        public <T> T deserialize(ByteBuffer bytes, ClassTag<T> type) {
            throw onlyForShuffles();
        }

        @Override
        public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> type) {
            throw onlyForShuffles();
        }
    }

    private static final class BlockWriter extends SerializationStream {
        private final DataOutputStream target;

        BlockWriter(DataOutputStream target) {
            this.target = target;
        }

        @Override
        public <T> SerializationStream writeKey(T partition, ClassTag<T> type) {
            return this;
        }

        @Override
        public <T> SerializationStream writeObject(T block, ClassTag<T> type) {
            byte[] bytes = (byte[]) block;
            IoAction.unchecked(() -> {
                target.writeInt(bytes.length);
                target.write(bytes);
            });
            return this;
        }

        @Override
        public void flush() {
            IoAction.unchecked(target::flush);
        }

        @Override
        public void close() {
            IoAction.unchecked(target::close);
        }
    }

    private static final class BlockReader extends DeserializationStream {
        private final DataInputStream source;

        /** The length of the next block, or -1 at the end. */
        private int length;

        BlockReader(DataInputStream source) {
            this.source = source;
        }

        @Override
        public Iterator<Tuple2<Object, Object>> asKeyValueIterator() {
            IoAction.unchecked(this::readLength);
            return new AbstractIterator<>() {
                @Override
                public boolean hasNext() {
                    return length >= 0;
                }

                @Override
                public Tuple2<Object, Object> next() {
                    byte[] block = new byte[length];
                    IoAction.unchecked(() -> {
                        source.readFully(block);
                        readLength();
                    });
                    return new Tuple2<>(0, block);
                }
            };
        }

        @Override
        public <T> T readObject(ClassTag<T> type) {
            throw onlyForShuffles();
        }

        @Override
        public void close() {
            IoAction.unchecked(source::close);
        }

        private void readLength() throws IOException {
            byte[] word = source.readNBytes(Integer.BYTES);
            length = word.length == 0 ? -1 : ByteBuffer.wrap(word).getInt();
            if (length < 0) {
                source.close();
            }
        }
    }
}
