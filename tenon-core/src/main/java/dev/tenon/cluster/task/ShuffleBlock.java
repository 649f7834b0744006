package dev.tenon.cluster.task;

import java.io.Serializable;

/** Rows of one shuffle partition, encoded by {@link BatchCodec}: at most one batch, and few if they are wide. */
public record ShuffleBlock(int partition, byte[] bytes) implements Serializable {}
