package dev.tenon.storage;

import dev.tenon.catalog.source.TableWriter;
import java.util.function.Supplier;

/** A table writer and its result, available after the writer's commit. */
public record PendingWrite<R>(TableWriter<?> writer, Supplier<R> result) {}
