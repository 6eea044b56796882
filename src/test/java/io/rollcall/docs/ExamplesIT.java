package io.rollcall.docs;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.testing.Machine;
import io.rollcall.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs a page's curl commands in order, on a service with no data. Each must succeed, and print what the
 * {@code # =>} lines below it show. Blanks do not count, and {@code ...} stands for any text.
 */
class ExamplesIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```");
    // echo and printf make the files that curl sends. A command goes on over a backslash or an open quote.
    private static final Pattern EXAMPLE =
            Pattern.compile("(?m)^((?:curl |printf |echo |A=)(?:'[^']*'|\\\\\n|[^'\n])++)\n((?:# =>.*\n)*)");
    private static final String STRICT_CURL = "curl() { command curl -sS --fail-with-body --noproxy '*' \"$@\"; }\n";
    private static final Service SERVICE = new Service();

    @BeforeAll
    static void start() {
        SERVICE.start();
    }

    @AfterEach
    void deleteApps() {
        List<String> apps = SERVICE.request().get("/v1/apps").path("apps.name");
        apps.forEach(app ->
                assertEquals(204, SERVICE.request().delete("/v1/apps/" + app).statusCode()));
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/using/recipes.md",
                "docs/using/counting.md",
                "docs/using/people.md",
                "docs/using/importing.md",
                "docs/using/totals.md",
                "docs/using/funnels.md",
                "docs/using/experiments.md",
                "docs/using/audiences.md",
                "docs/using/sign-ins.md",
                "docs/using/access.md",
                "docs/using/flags-and-presence.md",
                "docs/using/traits.md",
                "docs/using/structures.md"
            })
    void examplesPrintWhatThePageShows(Path page, @TempDir Path directory) throws IOException {
        List<MatchResult> examples = examples(page);
        assertFalse(examples.stream().allMatch(example -> example.group(2).isEmpty()), "no example shows an answer");

        String preamble = STRICT_CURL + "cd '" + directory + "'\n";
        for (MatchResult example : examples) {
            String command = example.group(1).replaceAll("(localhost|127\\.0\\.0\\.1):8080", SERVICE.address());
            if (command.startsWith("A=")) {
                preamble += command + "\n";
            } else {
                String printed = Machine.run("bash", "-eu", "-o", "pipefail", "-c", preamble + command);
                assertTrue(
                        shown(example.group(2)).matcher(withoutBlanks(printed)).find(),
                        () -> "%s: %sprinted %s".formatted(page, example.group(), printed));
            }
        }
    }

    private static List<MatchResult> examples(Path page) throws IOException {
        return SHELL_BLOCK
                .matcher(Files.readString(page))
                .results()
                .flatMap(block -> EXAMPLE.matcher(block.group(1)).results())
                .toList();
    }

    private static Pattern shown(String answer) {
        return Pattern.compile(Arrays.stream(answer.split("# =>|,? *\\.\\.\\.,?"))
                .map(fragment -> Pattern.quote(withoutBlanks(fragment)))
                .collect(joining(".*")));
    }

    private static String withoutBlanks(String text) {
        return text.replaceAll("\\s", "");
    }
}
