package dev.tenon.execute.pipeline;

/** Follows the row counts of running pipelines, and may abandon them. Any of their tasks may call it. */
public interface PipelineMonitor {
    /** Called before a pipeline starts. If false, it never does. */
    boolean mayStart(Pipeline pipeline);

    /** Called every few batches. If false, the task stops, and stays open until its scheduler closes. */
    boolean mayProceed(Pipeline pipeline);

    /** Called when a pipeline has read all its rows. If false, the events that depend on it never start. */
    boolean mayFinish();
}
