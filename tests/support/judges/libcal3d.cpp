// Prints as JSON what libcal3d loads of a character, and how it poses and skins it.
//
// Its one argument is JSON too: the file of the "skeleton", the lists of files "mesh", "animation"
// and "material", "morphs" with a list of files for each mesh, and the shares of each animation's
// length to pose at, as "moments". Values are printed as the library holds them.

#include <cal3d/cal3d.h>
#include <cal3d/corekeyframe.h>
#include <cal3d/coretrack.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <stdexcept>

using Json = nlohmann::json;

namespace {

Json plain(const CalVector &vector) {
    return {vector.x, vector.y, vector.z};
}

Json plain(const CalQuaternion &rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

Json plain(const CalCoreMaterial::Color &colour) {
    return {colour.red, colour.green, colour.blue};
}

void require(bool loaded, const std::string &file) {
    if (!loaded) {
        throw std::runtime_error("libcal3d refuses " + file + ": " +
                                 CalError::getLastErrorDescription() + " " +
                                 CalError::getLastErrorText());
    }
}

void load(CalCoreModel &core, const Json &files) {
    require(core.loadCoreSkeleton(files.at("skeleton")), files.at("skeleton"));
    for (const std::string file : files.at("mesh")) {
        const int mesh = core.loadCoreMesh(file);
        require(mesh >= 0, file);
        for (const std::string morph : files.at("morphs").at(mesh)) {
            const CalCoreMeshPtr target = CalLoader::loadCoreMesh(morph);
            require(target && core.getCoreMesh(mesh)->addAsMorphTarget(target.get()) >= 0, morph);
        }
    }
    for (const std::string file : files.at("animation")) {
        require(core.loadCoreAnimation(file) >= 0, file);
    }
    for (const std::string file : files.at("material")) {
        require(core.loadCoreMaterial(file) >= 0, file);
    }
}

Json describe(CalCoreBone &bone) {
    return {{"name", bone.getName()},
            {"parent", bone.getParentId()},
            {"children", bone.getListChildId()},
            {"translation", plain(bone.getTranslation())},
            {"rotation", plain(bone.getRotation())},
            {"space_translation", plain(bone.getTranslationBoneSpace())},
            {"space_rotation", plain(bone.getRotationBoneSpace())}};
}

Json describe(CalCoreMaterial &material) {
    Json maps = Json::array();
    for (const auto &map : material.getVectorMap()) {
        maps.push_back(map.strFilename);
    }
    return {{"ambient", plain(material.getAmbientColor())},
            {"diffuse", plain(material.getDiffuseColor())},
            {"specular", plain(material.getSpecularColor())},
            {"shininess", material.getShininess()},
            {"maps", maps}};
}

// A list that would be empty is left out.
Json describe(CalCoreSubmesh &submesh) {
    Json seen = {{"material", submesh.getCoreMaterialThreadId()}};
    for (const auto &vertex : submesh.getVectorVertex()) {
        for (const auto &influence : vertex.vectorInfluence) {
            seen["influences"].push_back(
                {seen["positions"].size(), influence.boneId, influence.weight});
        }
        seen["positions"].push_back(plain(vertex.position));
        seen["normals"].push_back(plain(vertex.normal));
    }
    for (const auto &face : submesh.getVectorFace()) {
        seen["triangles"].push_back(face.vertexId);
    }
    for (const auto &set : submesh.getVectorVectorTextureCoordinate()) {
        for (const auto &uv : set) {
            seen["uvs"].push_back({uv.u, uv.v});
        }
    }
    for (const auto &spring : submesh.getVectorSpring()) {
        seen["springs"].push_back(
            {spring.vertexId[0], spring.vertexId[1], spring.springCoefficient, spring.idleLength});
    }
    for (const auto &property : submesh.getVectorPhysicalProperty()) {
        seen["masses"].push_back(property.weight);
    }
    for (auto *morph : submesh.getVectorCoreSubMorphTarget()) {
        for (const auto &vertex : morph->getVectorBlendVertex()) {
            seen["morphs"].push_back(plain(vertex.position));
        }
    }
    return seen;
}

Json describe(CalCoreTrack &track) {
    Json seen = {{"bone", track.getCoreBoneId()}};
    for (int index = 0; index < track.getCoreKeyframeCount(); index++) {
        CalCoreKeyframe &key = *track.getCoreKeyframe(index);
        seen["times"].push_back(key.getTime());
        seen["translation"].push_back(plain(key.getTranslation()));
        seen["rotation"].push_back(plain(key.getRotation()));
    }
    return seen;
}

// The library's mixer plays the animation once, or none if that is below 0.
Json pose(CalCoreModel &core, int animation, float seconds) {
    CalModel model(&core);
    if (animation >= 0) {
        model.getMixer()->executeAction(animation, 0, 0, 1, true);
        model.getMixer()->updateAnimation(seconds);
    }
    model.getMixer()->updateSkeleton();
    Json seen = {{"seconds", seconds}, {"positions", Json::array()}};
    for (CalBone *bone : model.getSkeleton()->getVectorBone()) {
        seen["bones"].push_back(
            {plain(bone->getTranslationAbsolute()), plain(bone->getRotationAbsolute())});
    }
    for (int mesh = 0; mesh < core.getCoreMeshCount(); mesh++) {
        model.attachMesh(mesh);
        for (CalSubmesh *submesh : model.getMesh(mesh)->getVectorSubmesh()) {
            // Without this the library would leave some vertices to the springs.
            submesh->disableInternalData();
            std::vector<float> positions(3 * static_cast<size_t>(submesh->getVertexCount()));
            model.getPhysique()->calculateVertices(submesh, positions.data());
            seen["positions"].push_back(positions);
        }
    }
    return seen;
}

Json describe(CalCoreModel &core, const std::vector<float> &moments) {
    Json seen = {{"rest", pose(core, -1, 0)}};
    for (CalCoreBone *bone : core.getCoreSkeleton()->getVectorCoreBone()) {
        seen["bones"].push_back(describe(*bone));
    }
    for (int index = 0; index < core.getCoreMaterialCount(); index++) {
        seen["materials"].push_back(describe(*core.getCoreMaterial(index)));
    }
    for (int index = 0; index < core.getCoreMeshCount(); index++) {
        for (CalCoreSubmesh *submesh : core.getCoreMesh(index)->getVectorCoreSubmesh()) {
            seen["submeshes"].push_back(describe(*submesh));
            seen["submeshes"].back()["mesh"] = index;
        }
    }
    for (int index = 0; index < core.getCoreAnimationCount(); index++) {
        CalCoreAnimation &animation = *core.getCoreAnimation(index);
        Json clip = {{"seconds", animation.getDuration()}};
        for (CalCoreTrack *track : animation.getListCoreTrack()) {
            clip["tracks"].push_back(describe(*track));
        }
        for (const float share : moments) {
            clip["poses"].push_back(pose(core, index, share * animation.getDuration()));
        }
        seen["animations"].push_back(clip);
    }
    return seen;
}

} // namespace

int main(int count, char **arguments) {
    try {
        const Json request = Json::parse(count > 1 ? arguments[1] : "");
        CalCoreModel core("judged");
        load(core, request);
        const Json seen = describe(core, request.at("moments"));
        std::cout << seen.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
