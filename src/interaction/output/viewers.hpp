// Scripts that open the results in ChimeraX and PyMOL. They hold numbers and our own file names,
// and no text of the user's.
#pragma once

#include <string>
#include <vector>

#include "sixdock/detail/text.hpp"
#include "sixdock/geometry.hpp"
#include "sixdock/interaction/verdict.hpp"

namespace sixdock::detail {

/// What to show. Of the ligands and of the maps, only the first is switched on.
struct ViewerScene {
  struct Contour {
    std::string file;
    double level;
    std::string colour;
  };
  struct Link {
    int number;
    Verdict verdict;
    Vec3 from;
    Vec3 to;
  };

  std::string receptor;
  std::vector<std::string> ligands;
  bool has_contacts = false;  ///< In the B-factors of the receptor and the first ligand.
  std::vector<Contour> maps;
  std::vector<Link> links;
};

/// Colour-blind readers can tell these apart.
inline std::string colour_of(Verdict verdict) {
  if (verdict == Verdict::kept) return "blue";
  if (verdict == Verdict::rejected) return "red";
  return verdict == Verdict::intra ? "gray" : "orange";
}

inline std::string point_text(const Vec3& p) {
  return fixed_text(p.x, 3) + "," + fixed_text(p.y, 3) + "," + fixed_text(p.z, 3);
}

inline std::string name_of(const ViewerScene::Link& link) {
  return "link_" + std::to_string(link.number) + "_" + verdict_name(link.verdict);
}

class Script {
 public:
  template <class... Parts>
  void line(const Parts&... parts) {
    (text_.append(parts), ...);
    text_ += '\n';
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

inline std::string chimerax_script(const ViewerScene& scene) {
  Script script;
  script.line("# Run with: chimerax view.cxc   (it closes what is open)");
  script.line("# Links are blue if kept, red if rejected, gray if set aside, and else orange.");
  script.line("close");
  int models = 0;
  const auto open = [&](const std::string& file) {
    script.line("open ", file);
    return "#" + std::to_string(++models);
  };
  script.line("color ", open(scene.receptor), " lightgray");
  for (const std::string& file : scene.ligands) {
    const std::string model = open(file);
    script.line("color ", model, " wheat");
    if (&file != scene.ligands.data()) script.line("hide ", model, " models");
  }
  if (scene.has_contacts) {
    script.line("color byattribute bfactor #1 palette lightgray:purple range 0,1");
    script.line("color byattribute bfactor #2 palette wheat:purple range 0,1");
  }
  for (const ViewerScene::Contour& map : scene.maps) {
    const std::string model = open(map.file);
    script.line("volume ", model, " style mesh step 1 level ", short_text(map.level), " color ",
                map.colour);
    if (&map != scene.maps.data()) script.line("hide ", model, " models");
  }
  for (const ViewerScene::Link& link : scene.links) {
    script.line("shape cylinder radius 0.3 fromPoint ", point_text(link.from), " toPoint ",
                point_text(link.to), " color ", colour_of(link.verdict), " name ", name_of(link));
  }
  script.line("view");
  return script.text();
}

inline std::string pymol_script(const ViewerScene& scene) {
  Script script;
  script.line("# Run in this folder with: pymol view.pml");
  script.line("# Links are blue if kept, red if rejected, gray if set aside, and else orange.");
  script.line("set normalize_ccp4_maps, off");
  const auto load = [&](const std::string& file) {
    std::string name = file.substr(0, file.find('.'));
    script.line("load ", file, ", ", name);
    return name;
  };
  const auto load_molecule = [&](const std::string& file, const char* colour, bool contacts) {
    std::string name = load(file);
    script.line("color ", colour, ", ", name);
    if (contacts) script.line("spectrum b, ", colour, " purple, ", name, ", 0, 1");
    return name;
  };
  load_molecule(scene.receptor, "gray80", scene.has_contacts);
  for (const std::string& file : scene.ligands) {
    const bool first = &file == scene.ligands.data();
    const std::string name = load_molecule(file, "wheat", first && scene.has_contacts);
    if (!first) script.line("disable ", name);
  }
  for (const ViewerScene::Contour& map : scene.maps) {
    const std::string name = load(map.file);
    script.line("isomesh ", name, "_mesh, ", name, ", ", short_text(map.level));
    script.line("color ", map.colour, ", ", name, "_mesh");
    if (&map != scene.maps.data()) script.line("disable ", name, "_mesh");
  }
  for (const ViewerScene::Link& link : scene.links) {
    script.line("pseudoatom link_from, pos=[", point_text(link.from), "]");
    script.line("pseudoatom link_to, pos=[", point_text(link.to), "]");
    script.line("distance ", name_of(link), ", link_from, link_to");
    script.line("color ", colour_of(link.verdict), ", ", name_of(link));
    script.line("delete link_from link_to");
  }
  script.line("orient");
  return script.text();
}

}  // namespace sixdock::detail
