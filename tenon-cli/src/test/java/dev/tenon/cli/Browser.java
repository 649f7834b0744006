package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Headless Chromium, driven through its chromedriver on loopback. Both are found on the PATH. */
final class Browser implements AutoCloseable {
    static final String TAB = "\uE004";
    static final String ENTER = "\uE007";

    private static final JsonFactory JSON = new JsonFactory();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private String address;

    Browser(Path profile) throws IOException {
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectErrorStream(true)
                .start();
        String port = driver.inputReader()
                .lines()
                .filter(line -> line.contains("successfully on port"))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
        address = "http://127.0.0.1:" + port + "/session";
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium has no sandbox for root, which is the usual user of a container.
            flags.add("--no-sandbox");
        }
        String options = flags.stream().map(Browser::quoted).collect(Collectors.joining(","));
        address += "/"
                + member(
                        send(
                                "POST",
                                "",
                                "{\"capabilities\":{\"alwaysMatch\":{\"goog:chromeOptions\":{\"args\":[" + options
                                        + "]}}}}"),
                        "sessionId");
    }

    void open(Path page, int width, int height) {
        send("POST", "/goog/cdp/execute", """
                {"cmd": "Emulation.setDeviceMetricsOverride", "params": {"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": false}}""".formatted(width, height));
        send("POST", "/url", "{\"url\":" + quoted(page.toUri().toString()) + "}");
    }

    /** The value of a JavaScript expression, in which {@code all(selector)} gives an array of elements. */
    String evaluate(String expression) {
        String script =
                "const all = selector => [...document.querySelectorAll(selector)]; return String(" + expression + ");";
        return member(send("POST", "/execute/sync", "{\"args\":[],\"script\":" + quoted(script) + "}"), "value");
    }

    void click(String selector) {
        String found = send("POST", "/element", "{\"using\":\"css selector\",\"value\":" + quoted(selector) + "}");
        send("POST", "/element/" + member(found, "element-6066-11e4-a52e-4f735466cecf") + "/click", "{}");
    }

    void press(String key) {
        send("POST", "/actions", """
                {"actions": [{"type": "key", "id": "keys", "actions": [{"type": "keyDown", "value": "%s"}, {"type": "keyUp", "value": "%s"}]}]}""".formatted(key, key));
    }

    /** Leaves it under target/screenshots, to be looked at. */
    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(
                folder.resolve(name + ".png"),
                Base64.getDecoder().decode(member(send("GET", "/screenshot", ""), "value")));
    }

    @Override
    public void close() {
        try {
            send("DELETE", "", "");
        } finally {
            driver.destroy();
        }
    }

    private String send(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .timeout(Duration.ofMinutes(1))
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    private static String member(String json, String name) {
        try (JsonParser parser = JSON.createParser(json)) {
            while (parser.nextToken() != null) {
                if (parser.currentToken() == JsonToken.VALUE_STRING && name.equals(parser.currentName())) {
                    return parser.getText();
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        throw new AssertionError("No " + name + " in " + json);
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
