package dev.tenon.cluster.task;

import java.io.Serializable;
import java.util.Map;

/** The inputs of one task, by leaf position. A subtree in which no leaf has an input produces no rows. */
public record TaskInput(int number, Map<Integer, LeafInput> leaves) implements Serializable {}
