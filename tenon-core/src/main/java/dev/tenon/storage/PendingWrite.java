package dev.tenon.storage;

import dev.tenon.catalog.source.TableWriter;
import java.util.function.Supplier;

/** A writer, and what has come of its rows once it has committed. */
public record PendingWrite<R>(TableWriter<?> writer, Supplier<R> result) {}
