package dev.tenon.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import dev.tenon.plan.HintLog;
import dev.tenon.plan.JoinDecision;
import dev.tenon.profile.Counter;
import dev.tenon.profile.OperatorProfile;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Shows a plan as one JSON object per operator, with the same facts as {@link PlanText}. Names are in snake case. */
final class PlanJson {
    /** A plan is as deep as its query, which the parser has already limited. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private PlanJson() {}

    /** Renders the plan, with each operator's counters if it has run. */
    static String render(ExplainNode root, OptionalLong elapsedNanoseconds, List<HintLog.Outcome> hints) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartObject();

            write(root, root.longestNanoseconds(), json);
            if (elapsedNanoseconds.isPresent()) {
                json.writeNumberField("elapsed_nanoseconds", elapsedNanoseconds.getAsLong());
            }
            if (!hints.isEmpty()) {
                write(hints, json);
            }
            json.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private static void write(ExplainNode node, long longest, JsonGenerator json) throws IOException {
        json.writeStringField("operator", node.operator());
        if (!node.subject().isEmpty()) {
            json.writeStringField("table", node.subject());
        }
        json.writeNumberField("estimated_rows", Math.round(node.estimatedRows()));
        for (Map.Entry<String, List<String>> detail : node.details().entrySet()) {
            json.writeFieldName(name(detail.getKey()));
            json.writeArray(
                    detail.getValue().toArray(String[]::new),
                    0,
                    detail.getValue().size());
        }
        if (node.decision() != null) {
            write(node.decision(), json);
        }
        if (!node.counters().isEmpty()) {
            writeActual(node, json);
        }
        if (node.nanoseconds() == longest) {
            json.writeBooleanField("slowest", true);
        }
        json.writeArrayFieldStart("inputs");
        for (ExplainNode input : node.inputs()) {
            json.writeStartObject();
            write(input, longest, json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeActual(ExplainNode node, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("actual");
        for (Map.Entry<Counter, Long> counter : node.counters().entrySet()) {
            json.writeNumberField(name(counter.getKey()), counter.getValue());
        }
        json.writeEndObject();
        json.writeArrayFieldStart("spread");
        for (OperatorProfile.Share share : node.shares()) {
            json.writeStartObject();
            json.writeNumberField("rows", share.rows());
            json.writeNumberField(name(Counter.TIME), share.nanoseconds());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void write(List<HintLog.Outcome> hints, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("hints");
        for (HintLog.Outcome hint : hints) {
            json.writeStartObject();
            json.writeStringField("hint", hint.hint());
            json.writeStringField("status", hint.status().label());
            json.writeStringField("reason", hint.reason());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void write(JoinDecision decision, JsonGenerator json) throws IOException {
        json.writeStringField("reason", decision.reason());
        json.writeNumberField("cost", Math.round(decision.cost()));
        json.writeArrayFieldStart("rejected");
        for (JoinDecision.Alternative alternative : decision.rejected()) {
            json.writeStartObject();
            json.writeStringField("description", alternative.description());
            json.writeNumberField("cost", Math.round(alternative.cost()));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static String name(Counter counter) {
        return name(counter.label())
                + switch (counter.unit()) {
                    case COUNT -> "";
                    case NANOSECONDS -> "_nanoseconds";
                    case BYTES -> "_bytes";
                };
    }

    private static String name(String label) {
        return label.replace(' ', '_');
    }
}
