#include "quiz/xml.h"

#include <libxml/xmlwriter.h>

struct xml {
    xmlTextWriter *writer;
    GString *text;
};

static int collect(void *text, const char *bytes, int size)
{
    g_string_append_len(text, bytes, size);
    return size;
}

/* Writing to memory fails only when there is none left, where GLib would also stop. */
static void require(int status)
{
    if (status < 0)
        g_error("libxml2 could not write");
}

struct xml *xml_new(void)
{
    struct xml *xml = g_new(struct xml, 1);
    xml->text = g_string_new(NULL);
    xml->writer = xmlNewTextWriter(xmlOutputBufferCreateIO(collect, NULL, xml->text, NULL));
    require(xmlTextWriterSetIndent(xml->writer, 1));
    require(xmlTextWriterStartDocument(xml->writer, NULL, "UTF-8", NULL));
    return xml;
}

static void start_element(struct xml *xml, const char *name, va_list attributes)
{
    require(xmlTextWriterStartElement(xml->writer, (const xmlChar *)name));
    for (const char *key; (key = va_arg(attributes, const char *));)
        require(xmlTextWriterWriteAttribute(xml->writer, (const xmlChar *)key,
                                            (const xmlChar *)va_arg(attributes, const char *)));
}

void xml_open(struct xml *xml, const char *name, ...)
{
    va_list attributes;
    va_start(attributes, name);
    start_element(xml, name, attributes);
    va_end(attributes);
}

void xml_close(struct xml *xml, int elements)
{
    for (int i = 0; i < elements; i++)
        require(xmlTextWriterEndElement(xml->writer));
}

void xml_add(struct xml *xml, const char *name, const char *text, ...)
{
    va_list attributes;
    va_start(attributes, text);
    start_element(xml, name, attributes);
    va_end(attributes);
    if (text)
        require(xmlTextWriterWriteString(xml->writer, (const xmlChar *)text));
    xml_close(xml, 1);
}

char *xml_finish(struct xml *xml)
{
    require(xmlTextWriterEndDocument(xml->writer));
    xmlFreeTextWriter(xml->writer);
    char *text = g_string_free(xml->text, FALSE);
    g_free(xml);
    return text;
}
