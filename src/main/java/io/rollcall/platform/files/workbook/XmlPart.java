package io.rollcall.platform.files.workbook;

import io.quarkus.runtime.annotations.RegisterResourceBundle;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.LimitedBytes;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.ZipArchive;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One XML file of a workbook, read forwards. Names are taken without their namespaces, which differ between writers. */
// The reader looks up its message before it reports a fault, and a native image has only the bundles that are named.
@RegisterResourceBundle(bundleName = "com.sun.org.apache.xerces.internal.impl.msg.XMLMessages", moduleName = "java.xml")
final class XmlPart {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final LimitedBytes bytes;
    private final XMLStreamReader xml;
    private final int longest;

    XmlPart(ZipArchive zip, String name, SizeLimits limits) throws IOException {
        bytes = limits.limit(zip.open(name));
        bytes.beginRecord();
        longest = limits.longestLine();
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty("jdk.xml.maxElementDepth", "100");
        // With no DTD, these would count only the likes of &amp;, of which a large sheet has many.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
        factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
        try {
            xml = factory.createXMLStreamReader(bytes);
        } catch (XMLStreamException e) {
            throw damaged();
        }
    }

    /** Moves to the next element of any depth, and gives its name. Null at the end of {@code parent}, or of the file. */
    @Nullable
    String nextIn(String parent) {
        for (int event = next(); event != XMLStreamConstants.END_DOCUMENT; event = next()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                return xml.getLocalName();
            }
            if (event == XMLStreamConstants.END_ELEMENT && xml.getLocalName().equals(parent)) {
                break;
            }
        }
        return null;
    }

    /** Moves to the next element of this name; false if {@code parent} ends first. */
    boolean find(String name, String parent) {
        for (String found = nextIn(parent); found != null; found = nextIn(parent)) {
            if (found.equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** Empty if the current element has none of that name. */
    String attribute(String name) {
        return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
    }

    /** A whole number, as an attribute or an index is written. Empty text gives {@code absent}. */
    static int whole(String text, int absent) {
        try {
            return text.isEmpty() ? absent : Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw damaged();
        }
    }

    /** The value or the runs of text in the rest of this element, without its formula and its hints on pronunciation. */
    String content(String element) {
        StringBuilder text = new StringBuilder();
        for (String name = nextIn(element); name != null; name = nextIn(element)) {
            if (name.equals("v") || name.equals("t")) {
                appendText(text);
            } else if (name.equals("rPh")) {
                find("", "rPh");
            }
        }
        return text.indexOf("_x") < 0
                ? text.toString()
                : ESCAPE.matcher(text)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    static BadInput damaged() {
        return new BadInput("the workbook is damaged; open it in a spreadsheet program, and save it again");
    }

    void checkLength(int characters) {
        if (characters > longest) {
            throw new TooLarge("one row is over the limit of %d characters".formatted(longest));
        }
    }

    private void appendText(StringBuilder text) {
        while (next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isCharacters()) {
                text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
                checkLength(text.length());
            }
        }
    }

    private int next() {
        bytes.beginRecord();
        try {
            return xml.hasNext() ? xml.next() : XMLStreamConstants.END_DOCUMENT;
        } catch (XMLStreamException e) {
            throw damaged();
        }
    }
}
