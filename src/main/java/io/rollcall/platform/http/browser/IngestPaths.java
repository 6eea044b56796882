package io.rollcall.platform.http.browser;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The paths that take events. No other is open to a page from another origin. */
public final class IngestPaths {
    /** In place of an app's name, for a request whose key chooses the app. No app can have this name. */
    public static final String BY_KEY = "-";

    private static final String APPS = "/v1/apps/";
    private static final Pattern INGEST =
            Pattern.compile(APPS + "([^/]+)/(?:events/?|identify/?|(?:segment|posthog)/.*)");
    private static final Pattern POSTHOG =
            Pattern.compile("/(?:e|batch|capture|i/v0/e|i/v1/analytics/events|flags|array/[^/]+/config)/?");
    private static final Pattern SEGMENT_CALL =
            Pattern.compile("(?:/v1)?/(batch|import|track|page|screen|identify|group|alias|[tpsigabm])/?");
    private static final Pattern SEGMENT_OTHER =
            Pattern.compile("/(?:v1/projects/[^/]+/settings|beacon/v1/batch|sourceConfig)/?");

    private IngestPaths() {}

    /** The app that a normalised path sends events to, or null for any other path. */
    static @Nullable String appOf(String path) {
        Matcher ingest = INGEST.matcher(path);
        return ingest.matches() ? ingest.group(1) : null;
    }

    /** Some SDKs drop the path of their host. This gives the route that such a path stands for, or null. */
    public static @Nullable String fromRoot(String path) {
        if (path.startsWith(APPS)) {
            return null;
        }
        if (POSTHOG.matcher(path).matches()) {
            return APPS + BY_KEY + "/posthog" + path;
        }
        Matcher call = SEGMENT_CALL.matcher(path);
        if (call.matches()) {
            return APPS + BY_KEY + "/segment/v1/" + call.group(1);
        }
        return SEGMENT_OTHER.matcher(path).matches() ? APPS + BY_KEY + "/segment" + path : null;
    }
}
