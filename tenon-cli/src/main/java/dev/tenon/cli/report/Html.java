package dev.tenon.cli.report;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** A fragment of HTML. Markup comes only from constant templates, and every other string is escaped. */
final class Html {
    static final Html NOTHING = new Html("");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Puts the values in the places of {@code {}}: markup and lists of it as they are, and all else as text. */
    static Html of(String template, Object... values) {
        String[] pieces = template.split("\\{}", -1);
        StringBuilder markup = new StringBuilder(pieces[0]);
        for (int index = 0; index < values.length; index++) {
            markup.append(markupOf(values[index])).append(pieces[index + 1]);
        }
        return new Html(markup.toString());
    }

    /** A resource of this package, inserted without escaping. */
    static Html resource(String name) {
        try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name))) {
            return new Html(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public String toString() {
        return markup;
    }

    private static String markupOf(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(Html::markupOf).collect(Collectors.joining());
        }
        return value instanceof Html html
                ? html.markup
                : value.toString()
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replace("\"", "&quot;")
                        .replace("'", "&#39;");
    }
}
