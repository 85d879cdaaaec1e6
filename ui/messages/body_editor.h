#pragma once

#include "ui/messages/message_text.h"
#include "ui/widgets/code_editor.h"

namespace busbar::ui {

/// A message body, coloured as JSON or XML when it starts like one.
class BodyEditor : public CodeEditor {
    Q_OBJECT

public:
    explicit BodyEditor(QWidget* parent = nullptr);

protected:
    void applyTheme() final;

private:
    BodyLanguage m_language = BodyLanguage::Plain;
};

} // namespace busbar::ui
