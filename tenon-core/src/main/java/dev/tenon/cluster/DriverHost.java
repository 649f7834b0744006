package dev.tenon.cluster;

import dev.tenon.backend.QueryContext;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskHost;
import dev.tenon.setting.Setting;
import java.nio.file.Path;
import java.util.Iterator;

/** Hosts a small task on the driver. All exchange input of such a task is inline, so it reads no shuffle. */
record DriverHost(QueryContext context) implements TaskHost {
    @Override
    public String worker() {
        return "driver";
    }

    @Override
    public int cores() {
        return 1;
    }

    @Override
    public long memoryBytes() {
        return context.memory().limit();
    }

    @Override
    public Path spillFolder() {
        return Path.of(context.settings().get(Setting.TEMP_DIRECTORY));
    }

    @Override
    public Iterator<byte[]> read(ShuffleRange range) {
        throw new IllegalStateException("The driver reads no shuffle");
    }

    @Override
    public void onKill(Runnable action) {
        context.cancellation().onCancel(reason -> action.run());
    }
}
