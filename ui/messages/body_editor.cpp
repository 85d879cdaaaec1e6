#include "ui/messages/body_editor.h"

#include "ui/widgets/helpers.h"

#include <Qsci/qscilexerhtml.h>
#include <Qsci/qscilexerjson.h>

namespace busbar::ui {

BodyEditor::BodyEditor(QWidget* parent) : CodeEditor(parent)
{
    named(this, "body", tr("Body"));
    SendScintilla(SCI_SETPASTECONVERTENDINGS, 0UL); // A pasted body keeps its line ends.
    connect(this, &QsciScintilla::textChanged, this, [this] {
        const BodyLanguage language = languageOf(text(0, std::min(length(), 64)));
        if (std::exchange(m_language, language) != language) {
            applyTheme();
        }
    });
}

void BodyEditor::applyTheme()
{
    CodeEditor::applyTheme();
    const auto color = [this](int style, Syntax syntax) {
        SendScintilla(SCI_STYLESETFORE, style, syntaxColor(syntax));
    };
    switch (m_language) {
    case BodyLanguage::Json:
        SendScintilla(SCI_SETLEXER, SCLEX_JSON);
        SendScintilla(SCI_SETKEYWORDS, uintptr_t{0}, "true false null");
        color(QsciLexerJSON::Property, Syntax::Name);
        color(QsciLexerJSON::String, Syntax::Text);
        color(QsciLexerJSON::IRI, Syntax::Text);
        color(QsciLexerJSON::IRICompact, Syntax::Text);
        color(QsciLexerJSON::Number, Syntax::Number);
        color(QsciLexerJSON::Keyword, Syntax::Keyword);
        break;
    case BodyLanguage::Xml:
        SendScintilla(SCI_SETLEXER, SCLEX_XML);
        color(QsciLexerHTML::Tag, Syntax::Name);
        color(QsciLexerHTML::XMLTagEnd, Syntax::Name);
        color(QsciLexerHTML::Attribute, Syntax::Keyword);
        color(QsciLexerHTML::HTMLDoubleQuotedString, Syntax::Text);
        color(QsciLexerHTML::HTMLSingleQuotedString, Syntax::Text);
        color(QsciLexerHTML::HTMLComment, Syntax::Comment);
        break;
    case BodyLanguage::Plain:
        SendScintilla(SCI_SETLEXER, SCLEX_NULL);
        break;
    }
}

} // namespace busbar::ui
