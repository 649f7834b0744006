package dev.tenon.session;

import dev.tenon.io.TemporaryDirectory;
import dev.tenon.io.TemporaryFile;
import dev.tenon.io.TemporaryFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Real spill files that are counted, and whose writes can be made to fail. */
final class WatchedDisk {
    final Tripwire writes = new Tripwire();
    private final AtomicInteger openFiles = new AtomicInteger();
    private final AtomicInteger mostOpenFiles = new AtomicInteger();

    int openFiles() {
        return openFiles.get();
    }

    int mostOpenFiles() {
        return mostOpenFiles.get();
    }

    TemporaryFiles in(Path folder) {
        TemporaryFiles real = new TemporaryDirectory(folder);
        return new TemporaryFiles() {
            @Override
            public TemporaryFile create() throws IOException {
                return new WatchedFile(real.create());
            }

            @Override
            public String location() {
                return real.location();
            }
        };
    }

    private final class WatchedFile implements TemporaryFile {
        private final TemporaryFile real;
        private final AtomicBoolean open = new AtomicBoolean(true);

        WatchedFile(TemporaryFile real) {
            this.real = real;
            mostOpenFiles.accumulateAndGet(openFiles.incrementAndGet(), Math::max);
        }

        @Override
        public void write(long position, byte[] bytes, int length) throws IOException {
            if (writes.trips()) {
                throw new IOException("No space left on device");
            }
            real.write(position, bytes, length);
        }

        @Override
        public void read(long position, byte[] bytes, int length) throws IOException {
            real.read(position, bytes, length);
        }

        @Override
        public void close() throws IOException {
            if (open.getAndSet(false)) {
                openFiles.decrementAndGet();
            }
            real.close();
        }
    }
}
