#pragma once

#include "ui/messages/body/reading.h"
#include "ui/widgets/code_editor.h"

namespace busbar::ui {

/// Text coloured and folded as JSON or XML. While it is editable, it takes the format that it starts like.
class BodyEditor : public CodeEditor {
    Q_OBJECT

public:
    explicit BodyEditor(QWidget* parent = nullptr);

    /// UTF-8 without NUL. Unlike setText() and text(), these keep a byte-order mark.
    void setUtf8Text(const QByteArray& text);
    QByteArray utf8Text() const;

    void setFormat(body::Format format);

protected:
    void applyTheme() final;

private:
    void colorTokens();

    body::Format m_format = body::Format::Text;
};

} // namespace busbar::ui
