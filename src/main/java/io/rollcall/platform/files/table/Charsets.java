package io.rollcall.platform.files.table;

import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import java.nio.charset.Charset;
import java.util.List;

/** Asks for a file's charset. It is never guessed, since a wrong one would quietly make other ids. */
public final class Charsets {
    public static final Ask ASK = new Ask(
            "charset",
            List.of("windows-1252", "GB18030", "Shift_JIS", "windows-1251", "Big5", "EUC-KR", "UTF-16LE", "UTF-8"));

    private Charsets() {}

    public static BadInput refusal(String what, Charset tried) {
        return ASK.refusal("%s is not %s text; pass the file's charset, such as charset=windows-1252 or charset=GB18030"
                .formatted(what, tried));
    }
}
