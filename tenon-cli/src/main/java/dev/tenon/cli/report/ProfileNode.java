package dev.tenon.cli.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One parsed JSON object of {@code SHOW PROFILE FORMAT=JSON}: an operator, or an object within one, such as its
 * counters.
 */
record ProfileNode(Map<String, Object> members, List<ProfileNode> inputs, int size) {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final ProfileNode ABSENT = new ProfileNode(Map.of(), List.of(), 0);

    static ProfileNode parse(String json) throws IOException {
        try (JsonParser parser = FACTORY.createParser(json)) {
            parser.nextToken();
            return (ProfileNode) read(parser);
        }
    }

    String name() {
        return text("operator");
    }

    String text(String member) {
        return Objects.toString(members.get(member), "");
    }

    long number(String member) {
        return members.get(member) instanceof Long number ? number : 0;
    }

    <T> List<T> list(String member, Class<T> kind) {
        return members.get(member) instanceof List<?> items
                ? items.stream().filter(kind::isInstance).map(kind::cast).toList()
                : List.of();
    }

    /** The operator's runtime counters. */
    ProfileNode actual() {
        return members.get("actual") instanceof ProfileNode counters ? counters : ABSENT;
    }

    long rows() {
        return actual().number("rows");
    }

    long nanoseconds() {
        return actual().number("time_nanoseconds");
    }

    /** This operator and all its descendants. */
    List<ProfileNode> all() {
        List<ProfileNode> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    private static Object read(JsonParser parser) throws IOException {
        if (parser.isExpectedStartArrayToken()) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        } else if (!parser.isExpectedStartObjectToken()) {
            return parser.currentToken().isNumeric() ? (Object) parser.getLongValue() : parser.getText();
        }
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            members.put(name, read(parser));
        }
        List<ProfileNode> inputs = new ProfileNode(members, List.of(), 0).list("inputs", ProfileNode.class);
        members.remove("inputs");
        return new ProfileNode(
                members, inputs, 1 + inputs.stream().mapToInt(ProfileNode::size).sum());
    }
}
