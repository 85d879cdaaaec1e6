#pragma once

#include <QString>

#include <array>

namespace busbar::topology {

enum class Format : quint8 { Busbar, Emulator, Arm, Bicep, Terraform, Explorer };

struct FormatInfo {
    Format format;
    const char* key;      ///< On the command line.
    const char* label;    ///< For users.
    const char* fileName; ///< The usual one; null for a format that Busbar only reads.
};

/// In the order of Format.
inline constexpr std::array formats{
    FormatInfo{Format::Busbar, "busbar", "Busbar JSON", "topology.json"},
    FormatInfo{Format::Emulator, "emulator", "Emulator Config.json", "Config.json"},
    FormatInfo{Format::Arm, "arm", "ARM template", "azuredeploy.json"},
    FormatInfo{Format::Bicep, "bicep", "Bicep", "main.bicep"},
    FormatInfo{Format::Terraform, "terraform", "Terraform", "main.tf"},
    FormatInfo{Format::Explorer, "explorer", "Service Bus Explorer XML", nullptr},
};

constexpr const FormatInfo& infoOf(Format format)
{
    return formats.at(static_cast<std::size_t>(format));
}

} // namespace busbar::topology
