package io.rollcall.platform.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoredSettingsTest {
    private static final String OF_VERSION_2 = """
            {"incarnation":"a","createdAt":1,"settings":{"timeZone":"UTC","weekStart":"MONDAY","dayStart":"00:00",\
            "directIds":{"from":0,"to":9},"hotDays":62,"keepDays":null,"makeUpDays":0,"presenceSeconds":300%s}}""";

    private final ObjectMapper json = new ObjectMapper();

    @Test
    void upgradedAppGetsTheSafeDefaultsButKeepsNoMoreThanBefore() throws IOException {
        AppSettings settings = stored("").settings();

        assertFalse(settings.keepEvents() || settings.countAnonymous());
        assertTrue(settings.refuseBlacklisted());
        assertEquals(AppSettings.MakeUpActivity.TODAY, settings.makeUpActivity());
        assertEquals(settings, json.readValue(json.writeValueAsString(settings), AppSettings.class));
    }

    @Test
    void wordsForNobodyMatchInAnyLetterCaseButShortNamesDoNot() throws IOException {
        NoUser usual = stored("").noUser();

        assertEquals(
                List.of("Anonymous", "GUEST", "NONE", "Nil", "Unknown", "$posthog_cookieless", "NA"),
                Stream.of("Anonymous", "GUEST", "NONE", "Nil", "Unknown", "$posthog_cookieless", "NA", "Na", "Nan")
                        .filter(usual::has)
                        .toList());
    }

    @Test
    void ownListReplacesTheUsualOne() throws IOException {
        NoUser own = stored(",\"noUser\":[\"guest\",\"0\"]").noUser();

        assertTrue(own.has("Guest") && own.has(0));
        assertFalse(own.has("null") || own.has("anonymous") || own.has(1));
    }

    private App stored(String more) throws IOException {
        return json.readValue(OF_VERSION_2.formatted(more), AppEntry.class)
                .app("shop")
                .orElseThrow();
    }
}
