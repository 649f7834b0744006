package dev.tenon.testing;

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
import java.util.NavigableMap;
import java.util.TreeMap;

/** One operator of {@code EXPLAIN ANALYZE FORMAT=JSON}, with its counters by their names there, and the name of its fragment if it has one. */
public record AnalyzedOperator(String name, String fragment, Map<String, Long> counters) {
    public static List<AnalyzedOperator> parse(String plan) {
        List<AnalyzedOperator> operators = new ArrayList<>();
        NavigableMap<Integer, String> fragments = new TreeMap<>();
        try (JsonParser json = new JsonFactory().createParser(plan)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING && "operator".equals(json.currentName())) {
                    int depth = json.getParsingContext().getNestingDepth();
                    fragments.tailMap(depth).clear();
                    if (json.getText().startsWith("FRAGMENT")) {
                        fragments.put(depth, json.getText());
                    }
                    operators.add(new AnalyzedOperator(
                            json.getText(),
                            fragments.isEmpty() ? "" : fragments.lastEntry().getValue(),
                            new LinkedHashMap<>()));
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

    public boolean isJoin() {
        return name.contains(" JOIN ");
    }

    /** Fails if the operator does not show the counter. */
    public long get(String counter) {
        assertThat(counters).as(name).containsKey(counter);
        return counters.getOrDefault(counter, 0L);
    }

    public boolean spilled() {
        return counters.getOrDefault("rows_spilled", 0L) > 0;
    }
}
