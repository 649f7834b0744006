package dev.tenon.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pins of readers, with and without permission to write to the folder. */
class LockFileTest {
    private static final Set<String> FILES = Set.of("a", "b", "c");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReaderPinsExactlyItsFiles(boolean writable) {
        try (LockFile writer = open(true)) {
            try (LockFile reader = open(writable)) {
                reader.pinAll();
                assertThat(writer.unpinned(FILES)).isEmpty();
                reader.pin(Set.of("a", "b"));
                assertThat(writer.unpinned(FILES)).containsExactly("c");
                reader.pin(Set.of());
                assertThat(writer.unpinned(FILES)).isEqualTo(FILES);
                reader.pin(Set.of("b", "c"));
                assertThat(writer.unpinned(FILES)).containsExactly("a");
            }
            assertThat(writer.unpinned(FILES)).isEqualTo(FILES);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoReadersOfOneFileBothKeepIt(boolean writable) {
        try (LockFile writer = open(true);
                LockFile first = open(writable);
                LockFile second = open(writable)) {
            first.pin(Set.of("a"));
            second.pin(Set.of("a"));
            first.pin(Set.of());
            assertThat(writer.unpinned(FILES)).doesNotContain("a");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void manyFilesNeedAList(boolean writable) {
        Set<String> many = IntStream.range(0, 1000).mapToObj(Integer::toString).collect(Collectors.toSet());
        try (LockFile writer = open(true);
                LockFile reader = open(writable)) {
            reader.pin(many);
            assertThat(writer.unpinned(many)).isEmpty();
            assertThat(writer.unpinned(FILES)).isEqualTo(writable ? FILES : Set.of());
        }
    }

    private LockFile open(boolean writable) {
        return new LockFile(folder.resolve("lock"), writable);
    }
}
