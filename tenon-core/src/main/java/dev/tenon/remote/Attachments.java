package dev.tenon.remote;

import dev.tenon.catalog.AttachedSchema;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The attached databases of an open database. They are neither transactional nor stored. Thread-safe. */
public final class Attachments implements AutoCloseable {
    private final Map<String, Attachment> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The attached schemas for metadata calls: their tables can be described, but not read. */
    public List<AttachedSchema> schemas(Cancellation stop) {
        return schemas(new RemoteTransactions(stop));
    }

    /** The attached schemas, as one statement sees them. */
    public List<AttachedSchema> schemas(RemoteTransactions statement) {
        return byName.values().stream()
                .map(attachment -> attachment.seenBy(statement))
                .toList();
    }

    public void attach(String name, Server server, boolean ifNotExists, boolean nameIsTaken, Cancellation stop) {
        if (!nameIsTaken) {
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
