package dev.tenon.backend;

import dev.tenon.error.Cancellation;
import dev.tenon.function.Environment;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.nio.file.Path;

/** The settings, memory budget, temporary files and cancellation of one statement. */
public record QueryContext(
        Settings settings,
        Environment environment,
        MemoryBudget memory,
        TemporaryFiles temporaryFiles,
        Cancellation cancellation) {
    public QueryContext {
        environment = environment.with(cancellation);
    }

    /** A context that spills to the {@code temp_directory} of its settings. */
    public QueryContext(Settings settings, Environment environment, MemoryBudget memory, Cancellation cancellation) {
        this(
                settings,
                environment,
                memory,
                new TemporaryDirectory(Path.of(settings.get(Setting.TEMP_DIRECTORY))),
                cancellation);
    }

    public QueryContext with(Settings other) {
        return new QueryContext(other, environment, memory, temporaryFiles, cancellation);
    }
}
