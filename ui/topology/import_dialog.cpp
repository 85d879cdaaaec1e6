#include "ui/topology/import_dialog.h"

#include "model/background.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QComboBox>
#include <QFileInfo>
#include <QPushButton>
#include <QThreadPool>

namespace busbar::ui {

struct ImportDialog::Reading {
    Reading(const QStringList& paths, topology::ReadOptions options)
    {
        QStringList topologies;
        for (const QString& given : paths) {
            (paths.size() > 1 && topology::isParameterFile(given) ? parameterFiles : topologies) += given;
        }
        parameterFiles += options.parameterFiles;
        options.parameterFiles = parameterFiles;
        path = topologies.value(0, paths.first());
        try {
            if (topologies.size() > 1) {
                throw Error(ErrorKind::InvalidArgument,
                            tr("Import one topology at a time. Only parameter files can come with it."));
            }
            // Other parameters may name other namespaces, so the choice counts only while the file has it.
            const QString chosen = std::exchange(options.namespaceName, {});
            topology::Import import = topology::readFile(path, options);
            namespaces = import.namespaces;
            if (namespaces.size() > 1 && namespaces.contains(chosen)) {
                options.namespaceName = chosen;
                import = topology::readFile(path, options);
            }
            outcome = std::make_shared<const topology::Import>(std::move(import));
        } catch (const Error& error) {
            outcome = error;
        }
    }

    QString path;
    QStringList parameterFiles;
    QStringList namespaces;
    Result<Source> outcome = Source();
};

ImportDialog::ImportDialog(QStringList paths, client::Namespace& target, QWidget* parent)
    : PlanDialog(tr("Import a topology"), tr("Import"), target, parent), m_paths(std::move(paths)),
      m_namespaces(named(new QComboBox, "namespaces", tr("Namespace"))),
      m_parameters(new QPushButton(tr("&Parameter file…")))
{
    setHeading(QFileInfo(m_paths.first()).fileName(), {});
    m_namespaces->setPlaceholderText(tr("Choose a namespace"));
    m_namespaces->setMinimumContentsLength(22);
    m_namespaces->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_parameters->setObjectName("parameterFile");
    m_parameters->setAutoDefault(false);
    for (QWidget* control : std::initializer_list<QWidget*>{m_namespaces, m_parameters}) {
        addControl(control);
        control->hide();
    }
    connect(m_namespaces, &QComboBox::activated, this, &ImportDialog::read);
    connect(m_parameters, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(this, tr("Choose a parameter file"), tr("Parameters (*.json *.jsonc);;All files (*)"),
                         [this](const QString& path) {
                             m_chosenParameters = {path};

                             read();
                         });
    });
    read();
}

void ImportDialog::read()
{
    const topology::ReadOptions options{
        .namespaceName = m_namespaces->currentText(), .parameterFiles = m_chosenParameters, .mayChooseLater = true};
    const auto finish = [this, number = ++m_readings,
                         arrival = awaitSource(tr("Reading…"))](const Result<Reading>& result) {
        if (number == m_readings) {
            describe(result.value());
            arrival(result.value().outcome);
        }
    };
    computeInBackground<Reading>(*QThreadPool::globalInstance(), this,
                                 [paths = m_paths, options] { return Reading(paths, options); }, {this, finish});
}

void ImportDialog::describe(const Reading& reading)
{
    m_fileName = QFileInfo(reading.path).fileName();
    QStringList details;
    if (reading.outcome.ok()) {
        const topology::Import& import = *reading.outcome.value();
        details += QString(topology::infoOf(import.format).label);
        if (!import.namespaceName.isEmpty()) {
            details += tr("namespace %1").arg(import.namespaceName);
        }
    }
    for (const QString& path : reading.parameterFiles) {
        details += tr("parameters from %1").arg(QFileInfo(path).fileName());
    }
    setHeading(m_fileName, details.join(" · "));
    setSourceName(m_fileName);
    const QString chosen = m_namespaces->currentText();
    m_namespaces->clear();
    m_namespaces->addItems(reading.namespaces);
    m_namespaces->setCurrentIndex(static_cast<int>(reading.namespaces.indexOf(chosen)));
    m_namespaces->setVisible(reading.namespaces.size() > 1);
    // A template may well fail for the lack of them.
    m_parameters->setVisible(!reading.outcome.ok() || reading.outcome.value()->format == topology::Format::Arm);
}

} // namespace busbar::ui
