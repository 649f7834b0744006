package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One operator of {@code EXPLAIN ANALYZE FORMAT=JSON}, with its counters by their names there. */
record AnalyzedOperator(String name, Map<String, Long> counters) {
    static List<AnalyzedOperator> parse(String plan) {
        List<AnalyzedOperator> operators = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(plan)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING && "operator".equals(json.currentName())) {
                    operators.add(new AnalyzedOperator(json.getText(), new LinkedHashMap<>()));
                } else if (token == JsonToken.VALUE_NUMBER_INT
                        && "actual".equals(json.getParsingContext().getParent().getCurrentName())) {
                    operators.get(operators.size() - 1).counters().put(json.currentName(), json.getLongValue());
                }
            }
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
        return operators;
    }

    boolean isJoin() {
        return name.contains(" JOIN ");
    }

    /** Fails if the operator does not show the counter. */
    long get(String counter) {
        assertThat(counters).as(name).containsKey(counter);
        return counters.getOrDefault(counter, 0L);
    }

    boolean spilled() {
        return counters.getOrDefault("rows_spilled", 0L) > 0;
    }
}
