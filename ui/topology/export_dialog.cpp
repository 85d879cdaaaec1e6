#include "ui/topology/export_dialog.h"

#include "model/background.h"
#include "ui/topology/caveat_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/save_file.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QThreadPool>

namespace busbar::ui {
namespace {

QString purposeOf(topology::Format format)
{
    switch (format) {
    case topology::Format::Busbar:
        return ExportDialog::tr("Everything but keys and messages, in a stable order for git.");
    case topology::Format::Emulator:
        return ExportDialog::tr("For Microsoft's emulator, within its limits.");
    case topology::Format::Terraform:
        return ExportDialog::tr("A namespace with these entities, for the azurerm provider.");
    default:
        return ExportDialog::tr("A namespace with these entities, for 'az deployment group create'.");
    }
}

} // namespace

ExportDialog::ExportDialog(client::Namespace& source, QWidget* parent)
    : QDialog(parent), m_format(named(new QComboBox, "exportFormat", tr("Format"))),
      m_purpose(plainLabel({}, State::Muted)), m_banner(new Banner),
      m_text(named(new QPlainTextEdit, "exportText", tr("Preview"))), m_caveats(new CaveatList),
      m_partial(new QCheckBox(tr("Export it &anyway, although some messages would take another way")))
{
    setWindowTitle(tr("Export the topology"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(900, 600);
    for (const topology::FormatInfo& info : topology::formats) {
        if (info.fileName) {
            m_format->addItem(info.label, static_cast<int>(info.format));
        }
    }
    m_format->setCurrentText(QSettings().value("exportFormat").toString());
    m_banner->setObjectName("exportNotice");
    m_partial->setObjectName("partial");
    m_text->setReadOnly(true);
    m_text->setFont(fixedFont());
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setPlaceholderText(tr("Writing…"));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    m_copy = named(buttons->addButton(tr("C&opy"), QDialogButtonBox::ActionRole), "copyExport", tr("Copy"));
    m_save = named(buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole), "saveExport", tr("Save"));
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    m_copy->setAutoDefault(false);
    m_save->setDefault(true);

    QLabel* label = plainLabel(tr("&Format"));
    label->setBuddy(m_format);
    auto* top = new QHBoxLayout;
    top->addWidget(label);
    top->addWidget(m_format);
    top->addWidget(m_purpose, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(8);
    layout->addLayout(top);
    layout->addWidget(m_banner);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_caveats);
    layout->addWidget(m_partial);
    layout->addWidget(buttons);

    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::write);
    connect(m_partial, &QCheckBox::toggled, this, &ExportDialog::enableButtons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, [this] {
        chooseFileToSave(this, windowTitle(), topology::infoOf(format()).fileName,
                         [this](const QString& path) { save(path); });
    });
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(QString::fromUtf8(m_export->text));
        m_banner->showMessage(State::Success, tr("Copied."));
    });
    client::takeSnapshot(source, {this, [this](const Result<client::Snapshot>& result) {
                                      if (result.ok()) {
                                          m_snapshot = std::make_shared<const client::Snapshot>(result.value());
                                          write();
                                      } else {
                                          m_banner->showError(result.error());
                                      }
                                  }});
    write();
}

topology::Format ExportDialog::format() const
{
    return static_cast<topology::Format>(m_format->currentData().toInt());
}

void ExportDialog::write()
{
    m_export.reset();
    m_purpose->setText(purposeOf(format()));
    m_partial->setChecked(false);
    showExport();
    if (!m_snapshot) {
        return;
    }
    m_banner->dismiss();
    const auto finish = [this, asked = format()](const Result<topology::Export>& result) {
        if (!result.ok()) {
            m_banner->showError(result.error());
        } else if (asked == format()) {
            m_export = result.value();
            showExport();
        }
    };
    computeInBackground<topology::Export>(
        *QThreadPool::globalInstance(), this,
        [snapshot = m_snapshot, asked = format()] { return topology::exportAs(snapshot->contents, asked); },
        {this, finish});
}

void ExportDialog::showExport()
{
    constexpr qsizetype mostShown = 60'000;
    const topology::Export shown = m_export.value_or(topology::Export());
    const bool isCut = shown.text.size() > mostShown;
    m_text->setPlainText(isCut ? QString::fromUtf8(shown.text.first(shown.text.lastIndexOf('\n', mostShown) + 1)) +
                                     tr("… The file goes on; the preview ends here.")
                               : QString::fromUtf8(shown.text));
    m_caveats->setCaveats(shown.gaps, m_export ? m_snapshot->warnings + shown.notes : QStringList());
    m_partial->setVisible(!shown.gaps.isEmpty());
    enableButtons();
}

void ExportDialog::enableButtons()
{
    for (QPushButton* button : {m_copy, m_save}) {
        button->setEnabled(m_export && (m_export->gaps.isEmpty() || m_partial->isChecked()));
    }
}

void ExportDialog::save(const QString& path)
{
    const auto finish = [this, path](const Result<>& result) {
        if (result.ok()) {
            QSettings().setValue("exportFormat", m_format->currentText());
            emit saved(path);
            accept();
        } else {
            m_banner->showError(result.error());
        }
    };
    saveInBackground(path, [text = m_export->text] { return text; }, {this, finish});
}

} // namespace busbar::ui
