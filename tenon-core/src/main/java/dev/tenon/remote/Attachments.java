package dev.tenon.remote;

import dev.tenon.catalog.Catalog;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The databases that are attached to an open one. They belong to no transaction, and are not stored. Thread-safe. */
public final class Attachments implements AutoCloseable {
    private final Map<String, Attachment> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The catalog with their tables in it, for a statement that {@code stop} cancels. */
    public Catalog beside(Catalog catalog, Cancellation stop) {
        return byName.isEmpty()
                ? catalog
                : catalog.beside(byName.values().stream()
                        .map(attachment -> attachment.stoppedBy(stop))
                        .toList());
    }

    public void attach(String name, Server server, boolean ifNotExists, Catalog catalog, Cancellation stop) {
        if (!catalog.hasSchema(name)) {
            Attachment made = new Attachment(name, server, stop);
            if (byName.putIfAbsent(name, made) == null) {
                return;
            }
            made.close();
        }
        if (!ifNotExists || !byName.containsKey(name)) {
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS, "There is a schema or an attached database \"" + name + "\" already");
        }
    }

    public void detach(String name, boolean ifExists) {
        Attachment attachment = byName.remove(name);
        if (attachment != null) {
            attachment.close();
        } else if (!ifExists) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "No database is attached as \"" + name + "\"" + NearNames.suggestion(name, byName.keySet()));
        }
    }

    @Override
    public void close() {
        byName.values().forEach(Attachment::close);
    }
}
